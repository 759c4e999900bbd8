"""A mypy plugin that checks `model.changed(field=value)` against the fields of that model."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import AttributeContext, Plugin
from mypy.types import CallableType, Instance, Type, TypeVarType, get_proper_type

_MODEL = "lastgood.api.base.Model"


def _signature(context: AttributeContext) -> Type:
    """Return a signature with one optional keyword for each field of the model."""
    model = get_proper_type(context.type)
    if isinstance(model, TypeVarType):
        model = get_proper_type(model.upper_bound)
    method = get_proper_type(context.default_attr_type)
    if not (isinstance(model, Instance) and isinstance(method, CallableType)):
        return method
    fields: dict[str, Type] = {
        name: symbol.node.type
        for base in reversed(model.type.mro)
        if base.has_base(_MODEL)
        for name, symbol in base.names.items()
        if isinstance(symbol.node, Var) and symbol.node.type and not name.startswith(("_", "model_"))
    }
    return method.copy_modified(
        arg_names=list(fields), arg_types=list(fields.values()), arg_kinds=[ARG_NAMED_OPT] * len(fields)
    )


class ModelPlugin(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        # Unlike the hook for methods, this one also sees calls on `Self`. It needs a decorated method.
        return _signature if fullname == f"{_MODEL}.changed" else None


def plugin(version: str) -> type[Plugin]:
    return ModelPlugin
