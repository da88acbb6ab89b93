import signal

import pytest
from openssl_command import command as command

# Not a measure of speed: only a call that would never end comes near it.
CPU_SECONDS = 60


class Endless(BaseException):
    pass


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    """Makes a call. Gives None if it returns or is properly refused, and else what went wrong."""
    monkeypatch.chdir(tmp_path)

    def give_up(*_):
        raise Endless("it does not end")

    def attempt(call, refusals=(ValueError, TypeError)):
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        try:
            call()
        except refusals as error:
            message = str(error)
            is_brief = len(message) < 1000 or isinstance(error, OSError)  # which gives its path
            # Python's complaint about printing a long integer names no cause of ours.
            is_clear = message and is_brief and "integer string conversion" not in message
            return None if is_clear else f"unclear: {message[:100]}"
        except (Exception, Endless) as error:
            return f"{type(error).__name__}: {str(error)[:100]}"
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return None

    previous = signal.signal(signal.SIGVTALRM, give_up)
    yield attempt
    signal.signal(signal.SIGVTALRM, previous)
