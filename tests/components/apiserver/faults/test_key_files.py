"""The key rules keep quiet about a file that the server will reject. So the two must agree on which."""

import pytest

from lastgood.components.apiserver import server_log
from lastgood.components.apiserver.keys.usage import keys_of
from tests.components.apiserver.faults import CASES, Configuration
from tests.components.apiserver.faults.rig import Rig
from tests.support.waiting import eventually

CASE = CASES["encryption-at-rest"]
TEXT = CASE.files["encryption.yaml"]
TAKEN = [
    TEXT.replace("name: key1", "name: 2026-13-01"),
    TEXT.replace("name: key1", "name:\tkey1"),
    TEXT.replace("apiserver.config.k8s.io/v1", "v1").replace("Configuration", "Config"),
    f"\ufeff{TEXT}---\nrubbish: [\n",
    TEXT.replace("- identity: {}", "- <<: {identity: {}}"),
    TEXT.replace("MDA=", "MDA=\\n"),
]
REJECTED = [
    TEXT.replace("MDA=", "MDA"),
    TEXT.replace("[secrets]", "[Secrets]"),
    TEXT.replace("kind: Encryption", "kind: Decryption"),
    TEXT.replace("identity: {}", "identity:"),
    TEXT.replace("- identity: {}", "  identity: {}"),
]


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.30", None])
def test_the_keys_of_a_file_are_known_exactly_if_the_server_takes_it(tmp_path, version):
    with Rig(tmp_path) as rig:
        for text in (*TAKEN, *REJECTED):
            flags = rig.stage(Configuration(args=CASE.args, files={"encryption.yaml": text}))
            server = rig.preflight(flags, version=version)
            eventually(
                lambda s=server: not s.running or server_log.has_accepted_config(s.log().splitlines()),
                "a verdict",
            )
            known = any(line.startswith("encryption ") for line in keys_of(rig.describe(flags)).writes)
            assert (server.running, known) == (text in TAKEN,) * 2, text + server.log()[-500:]
            server.kill()
