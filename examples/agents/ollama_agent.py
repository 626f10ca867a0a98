"""A local Ollama model with Scrubjay's tools: python ollama_agent.py MODEL PROJECT "a task"."""

import sys

from ollama import Client, Message

import scrubjay

MOST_TURNS = 20
# A small model has a short context, and chooses better among few tools.
TOOLS = ["bm_recall", "bm_read", "bm_remember"]


def work(model: str, toolbox: scrubjay.Toolbox, task: str) -> str:
    messages = [Message(role="user", content=task)]
    with Client() as client:
        for _ in range(MOST_TURNS):
            message = client.chat(model, messages, tools=toolbox.for_ollama()).message
            if not message.tool_calls:
                return message.content or ""
            messages.append(message)
            for call in message.tool_calls:
                result = toolbox.run(call.function.name, call.function.arguments)
                messages.append(Message(role="tool", tool_name=call.function.name, content=result.text))
    sys.exit(f"No answer after {MOST_TURNS} turns.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    model, project, task = sys.argv[1:]
    with scrubjay.connect(project=project, agent=model) as memory:
        print(work(model, scrubjay.Toolbox(memory, only=TOOLS), task))
