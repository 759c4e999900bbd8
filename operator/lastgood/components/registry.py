"""Every component, by the name of its program."""

from collections.abc import Mapping

from lastgood.components.apiserver.component import APIServer
from lastgood.components.base import Component

COMPONENTS: Mapping[str, Component] = {component.program.name: component for component in [APIServer()]}
