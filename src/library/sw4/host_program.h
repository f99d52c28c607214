// The program that the adapter was linked into: whether it is an SW4 that the adapter can serve,
// and whether it has threads.
#pragma once

// Runs before main(), and stops a program that lacks the operators of SW4's master branch.
void sw4ck_check_host_program(void);

// For each call. The first says that the adapter is active, and settles its threads.
void sw4ck_note_call(void);
