"""A script that maps an image and runs the calls sent to it, so that a crash ends only this process."""

import ctypes
import mmap
import pickle
import signal
import sys
import time


def _map(address: int, size: int, content: bytes, protection: int) -> None:
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    start, length = ctypes.c_void_p(address), ctypes.c_size_t(size)
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    if libc.mmap(start, length, mmap.PROT_READ | mmap.PROT_WRITE, flags, -1, ctypes.c_long(0)) != address:
        sys.exit("the address is taken")
    ctypes.memmove(address, content, len(content))
    if libc.mprotect(start, length, mmap.PROT_READ | protection):
        sys.exit("executable memory is not allowed")


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    regions, arena_address, time_limit = pickle.load(requests)
    for region in regions:
        _map(*region)
    while True:  # until the parent kills it, or goes away and so ends the input
        entry, words, arena, seconds = pickle.load(requests)
        function = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * len(words))(entry)
        best, end = float("inf"), time.perf_counter() + seconds
        signal.alarm(time_limit)
        while True:
            ctypes.memmove(arena_address, arena, len(arena))
            start = time.perf_counter()
            result = function(*words)
            now = time.perf_counter()
            best = min(best, now - start)
            if now >= end:
                break
        signal.alarm(0)
        pickle.dump((result, ctypes.string_at(arena_address, len(arena)), best), replies)
        replies.flush()


if __name__ == "__main__":
    serve()
