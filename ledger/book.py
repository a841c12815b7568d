"""The ledger: the one record that every front door and every node believes."""

from ledger.actions import Actions
from ledger.contents import Contents
from ledger.events import Events
from ledger.notices import Notices
from ledger.opening import open_database
from ledger.people import People, Threads
from ledger.runs import Runs
from ledger.sentinel import Sentinel
from ledger.turns import Turns
from state.settings import Settings


class Ledger:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database, self.locks = open_database(settings)
        self.transaction = self.database.transaction
        self.sentinel = Sentinel(self.database, settings)
        self.contents = Contents(self.database)
        self.events = Events(self.database, self.contents)
        self.people = People(self.database)
        self.threads = Threads(self.database)
        self.turns = Turns(self.database)
        self.notices = Notices(self.database, settings.config.notify)
        self.runs = Runs(self.database, self.contents, self.events, self.notices)
        self.actions = Actions(self.database, self.contents, self.events, self.notices)
