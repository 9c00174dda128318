from .api.applying import apply as apply
from .api.applying import iter_mentions as iter_mentions
from .api.applying import write_mentions as write_mentions
from .api.demo import demo as demo
from .api.exporting import export as export
from .api.growing import expand as expand
from .api.indexing import Token as Token
from .api.indexing import index as index
from .api.indexing import tokenize as tokenize
from .api.pictures import draw as draw
from .api.run import Explanation as Explanation
from .api.run import Run as Run
from .api.run import explain as explain
from .api.run import load as load
from .automata.automaton import Automaton as Automaton
from .automata.brackets import Bracketer as Bracketer
from .corpus.index import Index as Index
from .errors import InputError as InputError
from .errors import InputWarning as InputWarning
from .lists.mentions import Mention as Mention
from .lists.results import Example as Example
from .lists.results import Name as Name
from .lists.results import NameList as NameList
from .lists.results import Pattern as Pattern
from .lists.results import SeedReport as SeedReport
from .lists.settings import Settings as Settings

__version__: str
