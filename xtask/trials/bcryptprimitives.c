/* Stands in for a part of Windows 10 that Wine 8 lacks. Rust's standard library gets random numbers from it. */

unsigned char SystemFunction036(void *buffer, unsigned long length);

__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
    return SystemFunction036(buffer, (unsigned long)length);
}

/* The library has no C runtime, which Zig would take minutes to build. */
int _DllMainCRTStartup(void) {
    return 1;
}
