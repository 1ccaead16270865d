"""The build files of an output folder. Zephyr and ESP-IDF are stood in for by their documented commands."""

import json
import re

import pytest
import yaml

from support.commands import TINY, output_folder, run

ZEPHYR = """
set(ZEPHYR_CURRENT_MODULE_DIR ${FOLDER})
function(zephyr_library_named)
  add_library(${ARGN})
endfunction()
function(zephyr_library_sources)
  target_sources(tiny PRIVATE ${ARGN})
endfunction()
function(zephyr_include_directories)
  target_include_directories(app PRIVATE ${ARGN})
endfunction()
"""
ESP_IDF = """
set(ESP_PLATFORM 1)
function(idf_component_register)
  cmake_parse_arguments(ARG "" "" "SRCS;INCLUDE_DIRS" ${ARGN})
  add_library(tiny STATIC ${ARG_SRCS})
  target_include_directories(tiny PUBLIC ${ARG_INCLUDE_DIRS})
endfunction()
"""
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(app C ASM)
set(FOLDER ${{CMAKE_SOURCE_DIR}}/library)
add_executable(app main.c)
{system}
add_subdirectory(${{FOLDER}})
target_link_libraries(app tiny)
"""


@pytest.mark.parametrize("system", ["", ZEPHYR, ESP_IDF], ids=["cmake", "zephyr", "esp-idf"])
def test_a_project_builds_the_readmes_code(system, tmp_path):
    output_folder(tmp_path / "library", TINY, "x86-64")
    (usage,) = re.findall(r"(?s)```c\n(.*?)```", (tmp_path / "library" / "README.md").read_text())
    main = """int main(void) {
        uint8_t out[TINY_GT_BYTES], secret[TINY_SCALAR_BYTES] = {1}, infinity[TINY_G2_BYTES] = {0};
        return shared_key(out, secret, infinity, sizeof infinity) || !shared_key(out, secret, infinity, 1);
    }"""
    (tmp_path / "main.c").write_text(usage + main)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.format(system=system))
    run("sh", "-c", "cmake -B build && cmake --build build && build/app", cwd=tmp_path)


@pytest.mark.matrix
def test_the_readmes_command_tests_a_firmware_library_on_the_host(tmp_path):
    output_folder(tmp_path, TINY, "cortex-m4")
    (command,) = re.findall(r"(?m)^cmake .*", (tmp_path / "README.md").read_text())
    assert "100% tests passed" in run("sh", "-c", command, cwd=tmp_path)


def test_the_manifests_follow_their_formats(tmp_path):
    sources = output_folder(tmp_path, TINY, "cortex-m4")
    module = yaml.safe_load((tmp_path / "zephyr" / "module.yml").read_text())
    assert (tmp_path / module["build"]["cmake"] / "CMakeLists.txt").is_file()
    library = json.loads((tmp_path / "library.json").read_text())
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", library["name"]) and len(library["name"]) <= 50
    assert re.fullmatch(r"\d+\.\d+\.\d+", library["version"]) and len(library["description"]) <= 255
    assert library["build"]["srcFilter"].split() == ["-<*>", *(f"+<{source.name}>" for source in sources)]
    assert (tmp_path / library["build"]["includeDir"] / library["headers"]).is_file()
