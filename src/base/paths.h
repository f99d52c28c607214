// What a path names, however it is spelt and whether or not the file exists.
#pragma once

#include <limits.h>

typedef char Path[PATH_MAX];

// Follows links, dangling ones too, but stops at an open descriptor. False, with errno set, if the
// folder is missing.
bool resolve_path(const char *path, Path resolved);

// The descriptor that writing to the path must go through, or -1. That is the one that the path
// names, or standard output or error if it leads to the same file. "-" is standard output.
int descriptor_of(const char *path);

// Whether the path is a descriptor, a pipe or a device, which are written to and not replaced.
bool is_stream(const char *path);

// Writes a text that is the same for two paths just if they are one file. False for a pipe or a
// device, where nothing is overwritten.
bool identify_file(const char *path, Path identity);
bool same_file(const char *a, const char *b);

// Whether what is written to the two would be mixed or lost: they are one file, pipe or socket.
bool same_destination(const char *a, const char *b);
