"""What lastgood must know about a program to edit its static pod manifest."""

from dataclasses import dataclass

_PROCESS_NAME_LENGTH = 15  # the kernel cuts /proc/PID/comm to this


@dataclass(frozen=True)
class Program:
    name: str
    """The name of the executable, of its container and of its manifest."""
    default_port: int
    """The port that it listens on without --secure-port."""
    merged_flags: tuple[str, ...] = ()
    """Comma-separated sets. An overlay adds to the base's entries instead of replacing them."""
    kubeadm_list_flags: tuple[str, ...] = ()
    """Flags that kubeadm always sets, and whose values add up when repeated. A prefix names several."""
    other_list_flags: tuple[str, ...] = ()
    """The remaining flags whose values add up when repeated."""
    output_flags: tuple[str, ...] = ()
    """Flags that name a file which the program writes. lastgood never reads those."""

    @property
    def process_name(self) -> str:
        return self.name[:_PROCESS_NAME_LENGTH]
