"""The files that a kubeconfig names."""

from collections.abc import Iterator

from lastgood.components.common.documents import field_of, in_use_of, parse_file
from lastgood.manifest.file_reference import FileReference, ReadFile


def named_in_kubeconfig(file: FileReference, read: ReadFile) -> Iterator[FileReference]:
    """Yield the files that a client opens at its start, for the kubeconfig's current context."""
    cluster, user = in_use_of(parse_file(read(file.path)))
    yield from file.naming(field_of(cluster, "certificate-authority"), beside=True)
    if field_of(user, "client-certificate") or field_of(user, "client-certificate-data"):
        yield from file.naming(field_of(user, "client-certificate"), beside=True)
        yield from file.naming(field_of(user, "client-key"), beside=True)
    if not field_of(user, "token"):
        yield from file.naming(field_of(user, "tokenFile"), beside=True)
