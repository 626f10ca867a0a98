"""An OpenAI model with Scrubjay's tools: python openai_agent.py MODEL PROJECT "a task"."""

import sys

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

import scrubjay

MOST_TURNS = 20


def work(model: str, toolbox: scrubjay.Toolbox, task: str) -> str:
    messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": task}]
    with OpenAI() as client:
        for _ in range(MOST_TURNS):
            reply = client.chat.completions.create(model=model, messages=messages, tools=toolbox.for_openai())
            message = reply.choices[0].message
            if not message.tool_calls:
                return message.content or ""
            messages.append(message.to_dict())  # type: ignore[arg-type]
            for call in message.tool_calls:
                if call.type == "function":
                    result = toolbox.run(call.function.name, call.function.arguments)
                    messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
    sys.exit(f"No answer after {MOST_TURNS} turns.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    model, project, task = sys.argv[1:]
    with scrubjay.connect(project=project, agent=model) as memory:
        print(work(model, scrubjay.Toolbox(memory), task))
