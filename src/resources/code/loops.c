// Natural loops. A depth-first search finds the jumps back, and each loop is what leads to one.
#include "base/failure.h"
#include "resources/code/routine.h"
#include <stdlib.h>

typedef struct {
  int entered, left;             // the search's clock; 0 if never reached
  int tried;                     // successors
  int first_jumper, next_jumper; // the list of those that jump here
  int last_loop;                 // the header for which it was last counted
} Node;

static int successor(const Routine *routine, int n, int which) {
  if (which == 0) return routine->items[n].target;
  return routine->items[n].falls_through && n + 1 < routine->count ? n + 1 : NO_TARGET;
}

// Code that no jump reaches, such as a subroutine or a jump table's case, starts a search too.
static void search(const Routine *routine, Node *nodes, int *stack) {
  int clock = 0;
  for (int root = 0; root < routine->count; root++) {
    if (nodes[root].entered) continue;
    int height = 0;
    stack[height++] = root;
    nodes[root].entered = ++clock;
    while (height > 0) {
      int top = stack[height - 1];
      if (nodes[top].tried == 2) {
        nodes[top].left = ++clock;
        height--;
        continue;
      }
      int next = successor(routine, top, nodes[top].tried++);
      if (next == NO_TARGET || nodes[next].entered) continue;
      nodes[next].entered = ++clock;
      stack[height++] = next;
    }
  }
}

static bool descends(const Node *node, const Node *ancestor) {
  return node->entered >= ancestor->entered && node->left <= ancestor->left;
}

static int push_predecessors(const Routine *routine, Node *nodes, int header, int n, int *stack,
                             int height) {
  int before = n > 0 && routine->items[n - 1].falls_through ? n - 1 : NO_TARGET;
  int jumper = nodes[n].first_jumper;
  while (before != NO_TARGET || jumper != NO_TARGET) {
    int from = before != NO_TARGET ? before : jumper;
    if (before != NO_TARGET)
      before = NO_TARGET;
    else
      jumper = nodes[jumper].next_jumper;
    if (nodes[from].last_loop == header || !descends(&nodes[from], &nodes[header])) continue;
    nodes[from].last_loop = header;
    stack[height++] = from;
  }
  return height;
}

void find_loop_depths(Routine *routine) {
  Node *nodes = allocate(routine->count, sizeof *nodes);
  int *stack = allocate(routine->count, sizeof *stack);
  for (int n = 0; n < routine->count; n++) nodes[n].first_jumper = nodes[n].last_loop = NO_TARGET;
  for (int n = 0; n < routine->count; n++) {
    int target = routine->items[n].target;
    if (target == NO_TARGET) continue;
    nodes[n].next_jumper = nodes[target].first_jumper;
    nodes[target].first_jumper = n;
  }
  search(routine, nodes, stack);
  for (int header = 0; header < routine->count; header++)
    for (int height = push_predecessors(routine, nodes, header, header, stack, 0); height > 0;) {
      int n = stack[--height];
      routine->items[n].loop_depth++;
      if (n != header) height = push_predecessors(routine, nodes, header, n, stack, height);
    }
  free(stack);
  free(nodes);
}
