// Temporary files, which no way of ending the process leaves behind but SIGKILL.
#pragma once

// Makes one in the folder, and gives its descriptor and its name; -1, with errno set, if it cannot.
int open_temporary_file(const char *folder, const char **name);

// Removes the file, if it is still under that name.
void remove_temporary_file(const char *name);

// The process's one temporary folder, made in `parent` if it is not there yet; NULL, with errno
// set, if it cannot be.
const char *open_temporary_folder(const char *parent);
void remove_temporary_folder(void);

void remove_temporary_files(void);
