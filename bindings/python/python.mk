# The Python package's steps in make demo, test, lint, check and bench. They import it from a CMake tree.

PIP_NUMPY := numpy~=2.3
PIP_MATPLOTLIB := matplotlib~=3.10
PIP_DASK := distributed~=2026.11
PIP_ESPER := esper~=3.8
PIP_SCIPY := scipy~=1.17
PIP_NUMBA := numba~=0.68
PIP_PYGAME := pygame-ce~=2.5.8
WITH_PYTHON := -DWB_PYTHON=ON "-DPython_EXECUTABLE=$(PYTHON)"

APT_demo += python3-dev
APT_release += python3-dev
APT_asan += python3-dev
PIP_demo += $(PIP_SWIG) $(PIP_NUMPY) $(PIP_MATPLOTLIB)
PIP_release += $(PIP_SWIG)
PIP_asan += $(PIP_SWIG)
CMAKE_demo += $(WITH_PYTHON)
CMAKE_release += $(WITH_PYTHON)
CMAKE_asan += $(WITH_PYTHON)

PIP_python += $(PIP_PYGAME) $(PIP_SCIPY) $(PIP_DASK) msgpack~=1.1
PIP_python += $(PIP_PYTEST) $(PIP_NUMPY) $(PIP_MATPLOTLIB) $(PIP_NUMBA) pandas~=3.0 mypy~=2.5.0
PIP_python_bench := $(PIP_NUMPY) $(PIP_ESPER) $(PIP_SCIPY)
PIP_lint += $(PIP_PYGAME) $(PIP_SCIPY) $(PIP_DASK) $(PIP_NUMBA) $(PIP_NUMPY) $(PIP_MATPLOTLIB) $(PIP_ESPER)
MYPY_SOURCES += bindings/python/worldbit examples/python tests/bench/python_rows.py tests/bench/python_spatial_rows.py

.PHONY: demo-python test-python check-python bench-python
python-package-%: configure-%
	$(call build,$*,worldbit_python)

# The wrappers of the library's plugins are kept with the sources, and a test fails when they are stale.
.PHONY: wrappers
wrappers: setup-python python-package-release
	PYTHONPATH="$(RELEASE)/python" "$(PYTHON)" tools/wrap_plugins.py

demo: demo-python
demo-python: python-package-demo
	PYTHONPATH="$(BUILD)/demo/python" "$(PYTHON)" examples/python/predator_prey.py --out "$(BUILD)/demo"

test: test-python
test-python: setup-python python-package-release
	PYTHONPATH="$(RELEASE)/python" "$(PYTHON)" -m pytest --quiet tests/python

# The interpreter is not instrumented, so it needs the runtime loaded first, and C++'s for the runtime to wrap. It
# frees little at exit; the suite looks for leaks of its own.
check: check-python
check-python: setup-python python-package-asan
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$(BUILD)/asan/python" \
		"$(PYTHON)" -m pytest --quiet --capture=sys -m "not slow" tests/python

bench: bench-python
bench-python: setup-python_bench python-package-release
	PYTHONPATH="$(RELEASE)/python" "$(PYTHON)" tests/bench/python_rows.py $(if $(QUICK),--quick)
	PYTHONPATH="$(RELEASE)/python" "$(PYTHON)" tests/bench/python_spatial_rows.py $(if $(QUICK),--quick)
