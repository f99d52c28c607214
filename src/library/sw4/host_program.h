// The program that the adapter was linked into: whether it is an SW4 that the adapter can serve.
#pragma once

// Runs before main(), and stops a program that lacks the operators of the adapter's branch.
void sw4ck_check_host_program(void);

// For each call. The first says that the adapter is active.
void sw4ck_note_call(void);
