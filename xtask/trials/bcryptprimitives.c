/* Stands in for a part of Windows 10 that Wine 8 lacks. Rust's standard library gets random numbers from it. */

#include <stddef.h>

unsigned char SystemFunction036(void *buffer, unsigned long length);

__declspec(dllexport) int ProcessPrng(unsigned char *buffer, size_t length) {
    return SystemFunction036(buffer, (unsigned long)length);
}
