"""What a node publishes of its last known good revision, so that a preview needs no access to the node."""

from functools import lru_cache

from lastgood.api.node import PublishedBase
from lastgood.api.revision import file_digest
from lastgood.manifest.preview import publishable
from lastgood.node.store.revisions import RevisionDir


@lru_cache(maxsize=4)  # a revision's folder never changes
def published_base(good: RevisionDir) -> PublishedBase:
    public = {name: content for name, content in good.files.items() if name not in good.record.secret_files}
    return PublishedBase(
        manifest=publishable(good.base).dump().decode(),
        file_digests={name: file_digest(content) for name, content in public.items()},
    )
