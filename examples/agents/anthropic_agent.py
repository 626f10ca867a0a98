"""An Anthropic model with Scrubjay's tools: python anthropic_agent.py MODEL PROJECT "a task"."""

import sys

from anthropic import Anthropic
from anthropic.types import MessageParam, ToolResultBlockParam

import scrubjay

MOST_TURNS = 20


def work(model: str, toolbox: scrubjay.Toolbox, task: str) -> str:
    messages: list[MessageParam] = [{"role": "user", "content": task}]
    with Anthropic() as client:
        for _ in range(MOST_TURNS):
            reply = client.messages.create(
                model=model, max_tokens=4096, messages=messages, tools=toolbox.for_anthropic()
            )
            if reply.stop_reason != "tool_use":
                return "".join(block.text for block in reply.content if block.type == "text")
            results: list[ToolResultBlockParam] = []
            for block in reply.content:
                if block.type == "tool_use":
                    text, is_error = toolbox.run(block.name, block.input)
                    results.append(
                        {
                            "type": "tool_result",
                            "tool_use_id": block.id,
                            "content": text,
                            "is_error": is_error,
                        }
                    )
            messages += [
                {"role": "assistant", "content": reply.content},
                {"role": "user", "content": results},
            ]
    sys.exit(f"No answer after {MOST_TURNS} turns.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    model, project, task = sys.argv[1:]
    with scrubjay.connect(project=project, agent=model) as memory:
        print(work(model, scrubjay.Toolbox(memory), task))
