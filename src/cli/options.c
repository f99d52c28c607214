#include "cli/options.h"
#include "base/failure.h"
#include "base/files.h"
#include "deck/read.h"
#include "domain/ranks.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const struct option long_options[] = {{"set", required_argument, NULL, 's'},
                                             {"vary", required_argument, NULL, 'v'},
                                             {"json", required_argument, NULL, 'j'},
                                             {"csv", required_argument, NULL, 'c'},
                                             {"warn", no_argument, NULL, 'w'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'V'},
                                             {"kernel", required_argument, NULL, 'k'},
                                             {"baseline", required_argument, NULL, 'b'},
                                             {"where", no_argument, NULL, 'W'},
                                             {"check", no_argument, NULL, 'C'},
                                             {"arch", required_argument, NULL, 'a'},
                                             {"gate", required_argument, NULL, 'g'},
                                             {"table", no_argument, NULL, 't'},
                                             {"annotate", no_argument, NULL, 'n'},
                                             {"all", no_argument, NULL, 'A'},
                                             {0}};

static void append(Words *words, const char *word) { words->items[words->count++] = word; }

static void choose_command(Options *options, const Command *commands) {
  options->command = commands;
  for (const Command *c = commands + 1;
       c->name && options->files.count && options->command == commands; c++)
    if (strcmp(c->name, options->files.items[0]) == 0) {
      options->command = c;
      memmove(options->files.items, options->files.items + 1,
              --options->files.count * sizeof(char *));
    }
}

static bool check_use(const Options *options, const char *given) {
  const Command *c = options->command;
  for (const struct option *o = long_options; o->name; o++)
    if (strchr(given, o->val) && !strchr(c->accepts, o->val))
      return fail(BAD_INPUT, "--%s does not apply here; usage: sw4ck %s%s%s", o->name, c->name,
                  *c->name ? " " : "", c->arguments);
  if (options->files.count < c->least_files || options->files.count > c->most_files)
    return fail(BAD_INPUT, "%s; usage: sw4ck %s%s%s (--help says more)",
                options->files.count ? "too many arguments" : "no deck is named", c->name,
                *c->name ? " " : "", c->arguments);
  return true;
}

bool parse_options(Options *options, const Command *commands, int argc, char **argv) {
  *options = (Options){.files.items = allocate(argc, sizeof(char *)),
                       .sets.items = allocate(argc, sizeof(char *)),
                       .varies.items = allocate(argc, sizeof(char *))};
  char given[COUNT_OF(long_options)] = "";
  for (int letter; (letter = getopt_long(argc, argv, "-:h", long_options, NULL)) != -1;) {
    switch (letter) {
    case 1: append(&options->files, optarg); continue;
    case 's': append(&options->sets, optarg); break;
    case 'v': append(&options->varies, optarg); break;
    case 'j': options->json = optarg; break;
    case 'c': options->csv = optarg; break;
    case 'w': options->warn = true; break;
    case 'k': options->kernel = optarg; break;
    case 'b': options->baseline = optarg; break;
    case 'W': options->where = true; break;
    case 'C': options->check = true; break;
    case 'a': options->arch = optarg; break;
    case 'g': options->gate = optarg; break;
    case 't': options->table = true; break;
    case 'n': options->annotate = true; break;
    case 'A': options->all = true; break;
    case 'h': options->help = true; break;
    case 'V': options->version = true; break;
    case ':': return fail(BAD_INPUT, "%s needs a value", argv[optind - 1]);
    default:
      return fail(BAD_INPUT, "unknown option %s; --help lists them",
                  optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1]);
    }
    if (!strchr(given, letter)) given[strlen(given)] = (char)letter;
  }
  while (optind < argc) append(&options->files, argv[optind++]);
  choose_command(options, commands);
  return options->help || options->version || check_use(options, given);
}

void free_options(Options *options) {
  free(options->files.items);
  free(options->sets.items);
  free(options->varies.items);
}

void print_help(FILE *file, const Command *commands) {
  fputs("Usage:\n", file);
  for (const Command *c = commands; c->name; c++)
    fprintf(file, "  sw4ck %s%s%s\n      %s\n", c->name, *c->name ? " " : "", c->arguments,
            c->help);
  fputs("\nOptions:\n"
        "  --set SECTION.KEY=VALUE     override a key of the deck\n"
        "  --vary SECTION.KEY=V1,V2    sweep a key; KEY+KEY=... gives two keys the same values\n"
        "  --json FILE                 write the report as JSON; with -, print that alone\n"
        "  --csv FILE                  write a table as CSV; with -, print that alone\n"
        "  --warn                      print only a warning for each kernel that spills\n"
        "  --kernel PATTERN            list only the kernels whose names match\n"
        "  --arch NAME                 list only the kernels of one architecture\n"
        "  --all                       list this program's helper kernels too\n"
        "  --table                     print one row a kernel and one column a file\n"
        "  --annotate                  print the source, with registers and spills in its margin\n"
        "  --where                     show where spills are, and where most registers are live\n"
        "  --check                     exit with 1 if a kernel spills or uses scratch\n"
        "  --baseline FILE             show what changed since FILE; exit with 1 if a kernel got "
        "worse\n"
        "  --gate LIST                 what those two judge, of spills, scratch and occupancy\n"
        "  --help, --version\n"
        "\nExit codes: 0 done and verified, 1 a check failed, 2 bad command line or deck, 3 the "
        "machine failed.\n"
        "\nKeys, with their defaults:\n",
        file);
  for (const Key *key = keys; key < keys + KEY_COUNT; key++) {
    fprintf(file, "  %s%s%s", key->name, *key->fallback ? " = " : "", key->fallback);
    if (key->type == CHOICE) {
      char *choices = list_choices(key);
      fprintf(file, "  (%s)", choices);
      free(choices);
    }
    fprintf(file, "\n      %s\n", key->help);
  }
}

bool load_deck(const Options *options, Deck *deck, char **text) {
  *text = NULL;
  deck_defaults(deck);
  if (options->files.count) {
    if (ranks.rank == 0) *text = read_text(options->files.items[0], MOST_DECK_MEGABYTES);
    if (!agree()) return false;
    *text = share_text(*text);
    deck_parse(deck, options->files.items[0], *text);
  }
  for (int n = 0; n < options->sets.count && !failure.code; n++)
    deck_override(deck, options->sets.items[n]);
  return agree();
}
