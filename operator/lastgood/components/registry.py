"""Every component, by the name of its program."""

from collections.abc import Mapping

from lastgood.components.apiserver.component import APIServer
from lastgood.components.base import Component
from lastgood.components.controller_manager.component import ControllerManager
from lastgood.components.scheduler.component import Scheduler

_ALL: list[Component] = [APIServer(), ControllerManager(), Scheduler()]
COMPONENTS: Mapping[str, Component] = {component.program.name: component for component in _ALL}
