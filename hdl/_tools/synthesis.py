"""Area from Yosys, and a routed clock rate from nextpnr. Every result is cached."""

import json
import sys
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from koblitz_lab._checks import integer_in, one_of
from koblitz_lab._progress import progress
from koblitz_lab._stored import stored
from koblitz_lab.hdl._bus.peripheral import Peripheral
from koblitz_lab.hdl._design import Design
from koblitz_lab.hdl._processor import Processor, design_of
from koblitz_lab.hdl._tools.cache import cached
from koblitz_lab.hdl._tools.circuits import circuit_of
from koblitz_lab.hdl._tools.netlist import Area, area
from koblitz_lab.hdl._tools.programs import Watcher, to_rtlil, yosys, yowasp, yowasp_version
from koblitz_lab.hdl._tools.route_progress import PHASE_BAR, follow

# Without wide multiplexers, all logic is in LUTs, so their number and depth can be compared.
FAMILIES = {
    "virtex-2": "synth_xilinx -family xc2v -flatten -nowidelut -noiopad -noclkbuf -nodsp -nosrl",
    "xilinx-7": "synth_xilinx -family xc7 -flatten -nowidelut -noiopad -noclkbuf -nodsp -nosrl",
    "ecp5": "synth_ecp5 -nowidelut -nodsp",
}

# Packed any closer, the multipliers leave their own wires no room, and a route may never end.
_DENSITY = "0.6"

# The ECP5 devices, by their LUTs. One that is over half full takes far longer to route.
_DEVICES = {"25k": 24_288, "45k": 43_848, "85k": 83_640}

# The most gates in the multipliers, in each basis, that route within about ten minutes.
_QUICKLY_ROUTED_GATES = {"normal": 10_000, "polynomial": 30_000}


@stored
@dataclass(frozen=True)
class Synthesis:
    """The area of the two units. The converter's includes the memory that joins them."""

    family: str
    field_processor: Area
    converter: Area


@stored
@dataclass(frozen=True)
class Routing:
    """The highest rate of each clock, in MHz, once placed and routed.

    A peripheral has one clock, whose rate both fields give.
    """

    device: str
    field_processor: float
    converter: float


def synthesise(processor: Processor, family: str = "virtex-2") -> Synthesis:
    """Map the processor to "virtex-2", "xilinx-7" or "ecp5". The first time takes minutes."""
    design = design_of(processor)
    script = FAMILIES[one_of(family, "family", FAMILIES)]
    units = to_rtlil(design.field_processor(), "top", ["sync"]), to_rtlil(design.converter(), "top")
    return Synthesis(family, *(_area(unit, script) for unit in units))


def route(processor: Processor | Peripheral, *, seed: int = 1) -> Routing:
    """Place and route a whole processor or peripheral on an ECP5 of speed grade 8.

    It takes minutes, shows its progress, and says beforehand if it will take very long.
    """
    given = circuit_of(processor)
    options = ["--speed", "8", "--seed", str(integer_in(seed, "seed", 0, 2**31 - 1))]
    options += ["--package", "CABGA381", "--freq", "128", "--timing-allow-fail"]
    options += ["--placer-heap-beta", _DENSITY]
    circuit, script = given.on_pins(), FAMILIES["ecp5"]

    def place_and_route(folder: Path) -> Path:
        if warning := _warning(given.design):
            print(warning, file=sys.stderr)
        with progress(desc="synthesising", bar_format=PHASE_BAR, miniters=0, mininterval=1) as bar:
            watch = partial(follow, bar)
            luts = _synthesised(folder, circuit, script, watch).luts
            device = next((name for name, size in _DEVICES.items() if 2 * luts < size), "85k")
            files = ["--json", "netlist.json", "--report", "report.json"]
            yowasp("nextpnr-ecp5", [f"--{device}", *options, *files], folder, watch)
        clocks = json.loads((folder / "report.json").read_bytes())["fmax"]
        rates = {"converter" in name: clock["achieved"] for name, clock in clocks.items()}
        return _saved(
            folder, Routing(f"LFE5U-{device[:2]}F-8", rates[False], rates.get(True, rates[False]))
        )

    versions = map(yowasp_version, ("yosys", "nextpnr-ecp5"))
    result = cached("routing", [circuit, script, *options, *versions], place_and_route)
    return Routing(**json.loads(result.read_bytes()))


def _warning(design: Design) -> str | None:
    """Routing time goes with the multipliers' wiring, which a normal basis spreads everywhere."""
    machine, basis = design.machine, design.basis
    if machine.multipliers * basis.gates(machine) <= _QUICKLY_ROUTED_GATES[basis.name]:
        return None
    quicker = f"K-163 with {'D = 8 and ' * machine.rotates}one multiplier"
    return (
        "This route will be long: over twelve minutes, and perhaps hours. Ctrl-C stops it."
        f" {quicker} takes a few minutes."
    )


def _area(circuit: str, script: str) -> Area:
    def measure(folder: Path) -> Path:
        return _saved(folder, _synthesised(folder, circuit, script))

    result = cached(
        "area", [circuit, script, yowasp_version("yosys"), *Area.__annotations__], measure
    )
    return Area(**json.loads(result.read_bytes()))


def _synthesised(folder: Path, circuit: str, script: str, watch: Watcher | None = None) -> Area:
    yosys(folder, circuit, f"{script} -top top; write_json netlist.json", watch)
    top = json.loads((folder / "netlist.json").read_bytes())["modules"]["top"]
    return area(list(top["cells"].values()), lut_bits=64 if "xc7" in script else 16)


def _saved(folder: Path, result: Area | Routing) -> Path:
    path = folder / "result.json"
    path.write_text(json.dumps(asdict(result)), encoding="utf-8")
    return path
