// Shares a node's processors among its ranks.
#pragma once

typedef struct {
  int threads;
  bool shares_cores;    // with its own other threads, or with other ranks
  bool pinned_narrowly; // the node has processors that no rank may use
} CoreShare;

// Limits OpenMP to this rank's share. Collective.
CoreShare take_share_of_cores(void);
