"""A CrewAI agent with Scrubjay's tools: python crewai_agent.py MODEL PROJECT "a task".

CrewAI needs older releases of mcp and pydantic than Scrubjay does, so install it in an environment of its
own. It reaches Scrubjay over MCP, through the `scrubjay` command on PATH.
"""

import os
import sys

from crewai import Agent, Crew, Task
from crewai.mcp import MCPServerStdio


def work(model: str, project: str, task: str) -> str:
    memory = MCPServerStdio(
        command="scrubjay",
        args=["mcp", "--project", project],
        # An MCP server inherits only a few variables.
        env={name: value for name, value in os.environ.items() if name.startswith("SCRUBJAY_")},
    )
    agent = Agent(
        role="Keeper of the team's notes",
        goal="Answer from the notes with citations, and remember what is decided",
        backstory="You recall what the notes say before you start on anything.",
        llm=model,
        mcps=[memory],
    )
    job = Task(description=task, expected_output="A short answer.", agent=agent)
    # With its cache, CrewAI would answer a repeated recall as it did before a change.
    return str(Crew(agents=[agent], tasks=[job], cache=False).kickoff())


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(work(*sys.argv[1:]))
