#include "resources/binaries/tools.h"
#include "base/failure.h"
#include "base/temporary_files.h"
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

char *new_scratch_path(void) {
  static int count;
  const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
  const char *folder = open_temporary_folder(parent);
  if (folder) return new_text("%s/%d", folder, ++count);
  fail(MACHINE_FAILED, "cannot make a temporary folder in %s: %s", parent, strerror(errno));
  return new_text("%s", ""); // which no call can open
}

// The match with the highest version, or NULL.
static char *newest_in(const char *folders, const char *below, const char *name) {
  if (!folders) return NULL;
  char *pattern = new_text("%s%s/%s", folders, below, name), *newest = NULL;
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  for (size_t n = 0; n < found.gl_pathc; n++)
    if (!newest || strverscmp(found.gl_pathv[n], newest) > 0) newest = found.gl_pathv[n];
  newest = newest ? new_text("%s", newest) : NULL;
  globfree(&found);
  free(pattern);
  return newest;
}

// LLVM's programs are seldom on PATH, and an old one there cannot read new code.
static char *path_of_tool(const char *name) {
  const char *places[][2] = {{getenv("SW4CK_TOOLS"), ""},   {getenv("ROCM_PATH"), "/llvm/bin"},
                             {getenv("CUDA_HOME"), "/bin"}, {"/opt/rocm", "/llvm/bin"},
                             {"/usr/lib/llvm-*", "/bin"},   {"/usr/local/cuda", "/bin"}};
  for (int n = 0; n < COUNT_OF(places); n++) {
    char *path = newest_in(places[n][0], places[n][1], name);
    if (path) return path;
  }
  return new_text("%s", name);
}

static const char *source_of(const char *name) {
  if (strcmp(name, "nvdisasm") == 0) return "the CUDA toolkit";
  return strchr(name, '-') ? "ROCm or LLVM" : "binutils";
}

static FILE *scratch_stream(void) {
  char *path = new_scratch_path();
  FILE *stream = fopen(path, "w+e");
  if (!stream) fail(MACHINE_FAILED, "%s: %s", path, strerror(errno));
  unlink(path);
  free(path);
  return stream;
}

static void run_into(ToolCall call, const char *const *words, FILE *output, FILE *errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, call.input ? call.input : "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
  char *path = path_of_tool(words[0]), message[256] = "";
  pid_t child;
  int status = 0, error = posix_spawnp(&child, path, &actions, NULL, (char *const *)words, environ);
  if (error)
    fail(MACHINE_FAILED,
         "%s: reading it needs %s, from %s: %s. Put its folder on PATH or in SW4CK_TOOLS",
         call.subject, words[0], source_of(words[0]), strerror(error));
  else if (waitpid(child, &status, 0) < 0 || status != 0) {
    rewind(errors);
    if (fgets(message, sizeof message, errors)) message[strcspn(message, "\n")] = 0;
    fail(BAD_INPUT, "%s: %s cannot read it; the file is damaged, or newer than that program: %s",
         call.subject, path, message);
  }
  posix_spawn_file_actions_destroy(&actions);
  free(path);
}

FILE *run_tool_with(ToolCall call, const char *const *words) {
  FILE *output = scratch_stream(), *errors = scratch_stream();
  if (!failure.code) run_into(call, words, output, errors);
  if (errors) fclose(errors);
  if (output && failure.code) fclose(output);
  if (failure.code) return NULL;
  rewind(output);
  return output;
}

bool close_checked(FILE *output) { return output && fclose(output) == 0; }

Texts lines_of(FILE *output) {
  Texts lines = {0};
  char *line = NULL;
  size_t room = 0;
  while (output && getline(&line, &room, output) > 0)
    add_text(&lines, "%.*s", (int)strcspn(line, "\n"), line);
  free(line);
  close_checked(output);
  return lines;
}
