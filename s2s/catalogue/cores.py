"""How many threads a model gets."""

from joblib import cpu_count

MOST_THREADS = 8  # the models are small, and more threads only wait on memory


def usable_cores() -> int:
    """Physical cores, within a container's quota. Threads beyond those spin against each other."""
    return min(MOST_THREADS, int(cpu_count(only_physical_cores=True)))
