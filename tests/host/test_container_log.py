"""The formats of a log. What real servers write is tested in tests/faults."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastgood.components.apiserver import server_log
from lastgood.host import container_log


def klog(severity, text):
    return f"{severity}0102 03:04:05.678901       1 file.go:72] {text}"


def dial(error):
    return klog(
        "W",
        "[core] [Channel #1 SubChannel #2]grpc: addrConn.createTransport failed to connect to {Addr: "
        f'"127.0.0.1:2379", ServerName: "etcd", }}. Err: connection error: desc = "transport: {error}"',
    )


STORAGE = klog("I", "Using reconciler: lease")
GAVE_UP = klog("F", "Error creating leases: error creating storage factory: context deadline exceeded")
REFUSED = dial("Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused")
UNTRUSTED = dial("authentication handshake failed: x509: certificate signed by unknown authority")
ABANDONED = dial("authentication handshake failed: context canceled")


def cri(stream, text, last):
    return f"2026-01-02T03:04:05.678Z {stream} {'F' if last else 'P'} {text}\n"


def docker(stream, text, last):
    return json.dumps({"log": text + "\n" * last, "stream": stream, "time": "2026-01-02T03:04:05Z"}) + "\n"


@pytest.mark.parametrize("entry", [cri, docker])
@given(lines=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\n"))), size=st.integers(1, 9))
def test_lines_come_back_whole_however_the_runtime_split_them(tmp_path_factory, entry, lines, size):
    entries = []
    for line in lines:
        for start in range(0, len(line) or 1, size):
            entries.append(entry("stderr", line[start : start + size], start + size >= len(line)))
            entries.append(entry("stdout", '{"kind":"Event","requestObject":"private"}', True))
    log = tmp_path_factory.getbasetemp() / "0.log"
    log.write_bytes("".join(entries).encode())
    assert container_log.read(log) == lines


def test_only_the_tail_of_a_long_log_is_read(tmp_path):
    log = tmp_path / "0.log"
    log.write_text("".join(cri("stderr", f"line {number} " + "x" * 1000, True) for number in range(3000)))
    lines = container_log.read(log)
    assert 900 < len(lines) < 1100
    assert all(line.startswith("line ") for line in lines)
    assert lines[-1].startswith("line 2999 ")


def test_a_log_that_is_not_there_has_no_lines(tmp_path):
    assert container_log.read(tmp_path / "0.log") == []


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["Error: unknown flag: --foo", "Usage:", "  kube-apiserver [flags]"], "unknown flag: --foo"),
        (["Error: [first,", "second]", ""], "[first,\nsecond]"),
        ([klog("E", r'"command failed" err="no \"a\" in C:\\new\n\tthere"')], 'no "a" in C:\\new\n\tthere'),
        ([klog("E", '"command failed" err=<'), "\tone", "\tError: two", " >"], "one\nError: two"),
        ([klog("F", "out of luck"), "goroutine 1 [running]:", "main.main()"], "out of luck"),
        (["panic: nil map", "[signal SIGSEGV]", "", "goroutine 1 [running]:"], "panic: nil map"),
        (["fatal error: bad GOMEMLIMIT", "", "runtime stack:", "x"], "fatal error: bad GOMEMLIMIT"),
        (["exec /bin/kube-apiserver: exec format error"], "exec /bin/kube-apiserver: exec format error"),
        (['{"ts":1.5,"caller":"cli/run.go:72","msg":"command failed","err":"a\\nb"}'], "a\nb"),
        ([STORAGE, klog("E", '"Unhandled Error" err="passing trouble"')], ""),
        ([], ""),
    ],
)
def test_the_fatal_error_comes_whole_and_bare(lines, error):
    assert container_log.last_error(lines) == error


def test_a_timeout_is_reported_with_the_warning_that_explains_it():
    assert container_log.last_error([UNTRUSTED, ABANDONED, GAVE_UP]) == (
        "Error creating leases: error creating storage factory: context deadline exceeded "
        "(before that: cannot connect to 127.0.0.1:2379: authentication handshake failed: "
        "x509: certificate signed by unknown authority)"
    )


def test_a_long_error_keeps_both_ends_and_whole_words():
    error = container_log.last_error(["Error: start " + "abcdefghijk " * 5000 + "end"])
    assert len(error) <= container_log.MAX_MESSAGE
    assert set(error.split()) == {"start", "abcdefghijk", "[...]", "end"}


def test_the_complaint_is_what_is_said_again_and_again():
    lines = [klog("W", "once"), *[ABANDONED, klog("W", "Skipping API a/v1 because it has no resources.")] * 9]
    assert container_log.repeated_error(lines) == ""
    lines += [klog("E", f'"Failed to watch" err="no pods after {n} s" logger="x"') for n in (1, 2, 30)]
    assert container_log.repeated_error(lines) == "Failed to watch: no pods after 30 s"


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ([REFUSED, STORAGE, REFUSED, GAVE_UP], True),
        ([REFUSED, GAVE_UP], True),
        (
            [json.dumps({"ts": 1.5, "msg": line.partition("] ")[2], "v": 0}) for line in (REFUSED, GAVE_UP)],
            True,
        ),
        ([REFUSED, STORAGE, REFUSED], False),
        ([UNTRUSTED, STORAGE, GAVE_UP], False),
        ([REFUSED, STORAGE, "panic: nil map"], False),
        ([REFUSED, klog("E", '"command failed" err="kms: context deadline exceeded"')], False),
    ],
)
def test_only_a_closed_etcd_excuses_an_exit(lines, verdict):
    assert server_log.exited_after_accepting_config(lines) is verdict


def test_a_go_struct_does_not_crowd_out_the_error():
    line = klog("E", f"error syncing item &garbagecollector.node{{{'mu:sync.Mutex{}, ' * 50}}}: forbidden")
    assert container_log.repeated_error([line, line]) == "error syncing item ...: forbidden"
