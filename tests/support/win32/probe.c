/*
 * The Windows scenarios' game, and their antivirus. It needs no DLL of ours.
 *
 *   probe              prints the variables that a game is given, and exits with 0
 *   probe exit N       the same, with N
 *   probe hold FILE    opens FILE and shares nothing, prints "holding", and waits to be killed
 *   probe scan FILE    the same, but lets others read it
 *   probe keep NAME    the same with the file that a variable names, as fopen shares it
 *   probe wait         prints "waiting", and waits to be killed
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int wait_after(const char *word)
{
    if (puts(word) < 0 || fflush(stdout) != 0)
        return 1;
    Sleep(INFINITE);
    return 0;
}

/* The manifest makes the narrow strings UTF-8. */
int main(int argc, char **argv, char **environment)
{
    if (argc == 3 && (strcmp(argv[1], "hold") == 0 || strcmp(argv[1], "scan") == 0)) {
        DWORD shared = strcmp(argv[1], "scan") == 0 ? FILE_SHARE_READ : 0;
        HANDLE file = CreateFileA(argv[2], GENERIC_READ, shared, NULL, OPEN_EXISTING, 0, NULL);
        return file == INVALID_HANDLE_VALUE ? 1 : wait_after("holding");
    }
    if (argc == 3 && strcmp(argv[1], "keep") == 0)
        return getenv(argv[2]) && fopen(getenv(argv[2]), "rb") ? wait_after("holding") : 1;
    if (argc == 2 && strcmp(argv[1], "wait") == 0)
        return wait_after("waiting");

    for (char **variable = environment; *variable; variable++)
        puts(*variable);
    return argc == 3 && strcmp(argv[1], "exit") == 0 ? (int)strtol(argv[2], NULL, 10) : 0;
}
