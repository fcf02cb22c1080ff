"""Putting any failure into one line."""

from s2s.errors import S2SError


def cause_of(error: Exception) -> str:
    match error:
        case S2SError():
            return str(error)
        case MemoryError():
            return "There is not enough memory: close other programs, or run `s2s models use whisper-base`."
        case ImportError():
            return f"Cannot load a library ({error}): memory may be short, or else `s2s doctor` names the remedy."
        case OSError():
            return f"{error.filename or 'Cannot go on'}: {error.strerror or error}."
    return f"{type(error).__name__}: {error}"
