// Catch2's runner, which is slow to compile and so is built once for each architecture.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
