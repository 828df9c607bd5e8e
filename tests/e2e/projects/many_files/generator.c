#include <stdio.h>

int main(void) { return puts("#define BLOCK 32") < 0; }
