"""Claude Code."""

from homolog.hosts.claude.dialect import DIALECT
from homolog.hosts.claude.project import SOURCES, unimported
from homolog.hosts.claude.settings import HARMLESS, SETTINGS
from homolog.hosts.host import Host
from homolog.semantics.events import HookRules
from homolog.semantics.tools import HARMLESS_TOOL

HOST = Host(
    name="claude",
    title="Claude Code",
    sources=SOURCES,
    folders=(".claude", ".claude-plugin", ".lsp.json"),
    dialects=(DIALECT,),
    denies_reads_by_rule=True,
    tools={
        "read": ("notebookread",),
        "edit": ("notebookedit",),
        "shell": ("monitor",),
        "agent": ("workflow",),
        HARMLESS_TOOL: (
            *("askuserquestion", "slashcommand", "toolsearch"),
            *("sendmessage", "listagents", "endconversation"),
            *("taskcreate", "taskget", "tasklist", "taskupdate", "taskoutput", "taskstop"),
            *("killshell", "killbash", "bashoutput", "teamcreate", "teamdelete"),
            *("enterplanmode", "exitplanmode", "enterworktree", "exitworktree"),
            *("cronlist", "crondelete", "schedulewakeup", "pushnotification", "senduserfile"),
            *("waitformcpservers", "listmcpresourcestool", "readmcpresourcetool"),
        ),
    },
    built_in_servers=("ide", "claude-in-chrome"),
    settings=SETTINGS,
    harmless=HARMLESS,
    hooks=HookRules(gates=("configchange", "preskillshellcommand")),
    displaces=unimported,
)
