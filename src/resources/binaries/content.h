// Bytes of a file or of a part of one, and the readers that take them.
#pragma once

#include "resources/findings.h"
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *bytes;
  size_t size;
  const char *path; // absolute, if the bytes are all of a file; or NULL
  int nesting;
} Content;

static inline bool starts_with(Content content, const char *magic) {
  return content.size >= strlen(magic) && memcmp(content.bytes, magic, strlen(magic)) == 0;
}

// As much of it as lies within the whole.
static inline Content part_of(Content whole, size_t offset, size_t size) {
  if (offset > whole.size) offset = whole.size;
  return (Content){.bytes = whole.bytes + offset,
                   .size = size < whole.size - offset ? size : whole.size - offset,
                   .nesting = whole.nesting};
}

static inline Content rest_of(Content whole, size_t offset) {
  return part_of(whole, offset, SIZE_MAX);
}

static inline Content without_padding(Content content) {
  while (content.size > 0 && !*content.bytes) content = rest_of(content, 1);
  return content;
}

// From the first place where the magic stands; empty if there is none.
static inline Content find_magic(Content content, const char *magic) {
  const char *at = content.size ? memmem(content.bytes, content.size, magic, strlen(magic)) : NULL;
  return rest_of(content, at ? (size_t)(at - content.bytes) : content.size);
}

// Fills a structure from the first bytes, if there are enough.
#define COPY_HEADER(header, content) copy_header(&(header), sizeof(header), content)
static inline bool copy_header(void *header, size_t size, Content content) {
  if (content.size >= size) memcpy(header, content.bytes, size);
  return content.size >= size;
}

// The path of a temporary file with these bytes; to be freed.
char *saved_copy(Content content);

// Empty after a failure.
Content map_file(const char *path);
void unmap_file(Content file);

void doubt_damage(Findings *findings, const char *what);
void doubt_bitcode(Findings *findings);

// Code that the driver compiles, for an architecture that --arch can leave out.
void doubt_portable_code(Findings *findings, const char *form, const char *arch);
