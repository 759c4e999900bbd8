"""The API, `lastgood check -f` and the operator refuse the same checks, in the same words."""

import json

import pytest

from lastgood.api.config import ConfigSpec
from lastgood.cli.specfile import loader
from lastgood.rollout.resolve import Input, resolve

CONFIGS = "/apis/lastgood.dev/v1alpha1/apiserverconfigs"
POD = "/api/v1/namespaces/shop/pods/web"
REF = {"name": "probe", "key": "token"}
STREAM, PLAIN, QUERY = "cannot be a watch, exec", "must be a plain path", "may have only these in its query"


@pytest.fixture(scope="module", params=[None, pytest.param("1.30", marks=pytest.mark.slow)])
def server(module_cluster, request):
    started = module_cluster.server(version=request.param)
    started.install_crds()
    yield started
    started.api.delete("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
    started.wait_until(lambda: started.api.request("GET", CONFIGS).status == 404, "the CRDs are gone")
    started.kill()


def check(path="/api", **fields):
    request = {key: fields.pop(key) for key in ("method", "body") if key in fields}
    return {"name": "a", "request": {"path": path, **request}, **fields}


def login(url):
    return check(**{"as": {"clientCredentials": {"tokenURL": url, "clientID": "a", "secretKeyRef": REF}}})


def objections(server, checks):
    """Return what the API, the command line and the operator each have against these checks."""
    head = {"apiVersion": "lastgood.dev/v1alpha1", "kind": "APIServerConfig", "metadata": {"name": "cluster"}}
    document = head | {"spec": {"checks": checks}}
    answer = server.api.request("POST", f"{CONFIGS}?dryRun=All&fieldValidation=Strict", document)
    resolved = resolve(ConfigSpec.model_validate(document["spec"]), {}, "")
    return [
        json.loads(answer.body).get("message", ""),
        " ".join(loader.parse("f", json.dumps(document).encode()).error_lines),
        "" if isinstance(resolved, Input) else resolved.message,
    ]


BAD = [
    *((check(method=method), "must be GET, POST, PUT or PATCH") for method in ("DELETE", "get", "CONNECT")),
    *(
        (check(path), STREAM)
        for path in (
            f"{POD}/exec",
            f"{POD}/exec/",
            f"{POD}/EXEC",
            f"{POD}/attach?container=web",
            f"{POD}/portforward",
            f"{POD}:8080/proxy/metrics",
            "/api/v1/nodes/cp1/proxy",
            "/api/v1/namespaces/shop/services/https:web:443/proxy/",
            "/api/v1/proxy/nodes/cp1",
            "/api/v1/watch/pods",
            "/apis/apps/v1/watch/namespaces/shop/deployments",
            "/apis/cluster.example.com/v1/clusters/a/proxy/api",
        )
    ),
    *(
        (check(path), PLAIN)
        for path in (
            "",
            "api",
            "https://other.example/api",
            "//other.example/api",
            f"{POD}/%65xec",
            f"{POD}%2Fexec",
            f"{POD}//exec",
            f"{POD}/./exec",
            f"{POD}/log/../exec",
            f"{POD}#",
            f"{POD};a",
            "/api\n",
            "/api HTTP/1.1",
            "/äpi",
        )
    ),
    *(
        (check(f"/api/v1/pods?{query}"), QUERY)
        for query in (
            "watch",
            "watch=1",
            "limit=1&watch=true",
            "%77atch=true",
            "limit=1;watch=1",
            "follow=true",
            "dryRun=",
            "limit=1#",
            "labelSelector=a b",
        )
    ),
    (check("/api/v1/namespaces", method="POST"), "need a body"),
    (check(body={}), "need a body"),
    (check("/debug/flags/v", method="PUT", body={}), "a write must go to a resource"),
    (check("/apis/apps/v1?fieldManager=/a", method="POST", body={}), "a write must go to a resource"),
    (check(name="SSO login"), "lower-case letters"),
    (check(**{"as": {}}), "give exactly one of tokenSecretKeyRef"),
    (check(**{"as": {"tokenSecretKeyRef": REF, "impersonate": {"user": "a"}}}), "give exactly one of"),
    (check(**{"as": {"impersonate": {"user": ""}}}), "a name on one line"),
    (check(**{"as": {"impersonate": {"user": "a", "groups": ["b\r\nC: d"]}}}), "a name on one line"),
    (check(expect={}), "give status, user or both"),
    (check(expect={"user": "system:anonymous"}), "add as, or remove expect.user"),
    *(
        (login(url), "must be an HTTPS address")
        for url in ("http://sso.example/token", "https://a:b@sso.example/", "https://", "https://a/b c")
    ),
]


@pytest.mark.parametrize(("bad", "words"), BAD)
def test_a_bad_check_is_refused_with_its_place_and_the_fix(server, bad, words):
    for said in objections(server, [check(name="good"), bad]):
        assert words in said
        assert "spec.checks[1]" in said


def test_two_checks_cannot_share_a_name(server):
    assert all("the same name" in said for said in objections(server, [check(), check()]))


def test_harmless_requests_are_accepted_also_if_their_names_look_alarming(server):
    paths = (
        "/",
        "/readyz?verbose&exclude=etcd",
        "/.well-known/openid-configuration",
        "/api/v1/namespaces/proxy/pods/exec",
        "/api/v1/namespaces/watch/services/proxy",
        "/apis/rbac.authorization.k8s.io/v1/clusterroles/system:node",
        "/api/v1/pods?labelSelector=app%20in%20(a,b),example.com/c!=d&limit=1",
        f"{POD}/log?tailLines=1",
    )
    checks = [
        *map(check, paths),
        check(f"{POD}?dryRun=All", method="PATCH", body={"metadata": {"labels": {"a": None}}}),
        check(**{"as": {"impersonate": {"user": "Zoë A", "groups": ["a:b"]}}}, expect={"user": "Zoë A"}),
        check(**{"as": {"tokenSecretKeyRef": REF}}, expect={"status": 403}),
        login("https://sso.example:8443/token?tenant=a"),
        login("https://[fd00::1]"),
    ]
    named = [each | {"name": f"check-{number}"} for number, each in enumerate(checks)]
    assert objections(server, named) == ["", "", ""]


def test_the_limits_are_stated(server):
    api, offline, _ = objections(server, [check(name=f"c{number}") for number in range(33)])
    assert "at most 32" in api
    assert "the limit is 32" in offline
    _, offline, operator = objections(server, [check(POD, method="PUT", body={"a": "x" * 70_000})])
    assert "the limit is 65536" in offline
    assert "the limit is 65536" in operator
