"""Stands in for a hosted model, in three wire formats. It makes three tool calls, then quotes the results."""

import json

CALLS = [
    ("bm_read", {"identifier": "Absent"}),
    ("bm_remember", {"text": "Orders use Redis", "category": "decision"}),
    ("bm_recall", {"query": "orders redis"}),
]


def answer(path, _headers, body):
    request = json.loads(body)
    turn = {"/v1/chat/completions": _openai, "/v1/messages": _anthropic, "/api/chat": _ollama}[path]
    return 200, json.dumps({"id": "reply", "model": request["model"], **turn(request)}).encode()


def _next_call(results, offered):
    if len(results) == len(CALLS):
        return None
    name, arguments = CALLS[len(results)]
    # CrewAI puts the server's name first.
    [offered_name] = [each for each in offered if each.endswith(name)]
    return f"call{len(results)}", offered_name, arguments


def _functions(request):
    return [
        tool["function"]["name"] for tool in request["tools"] if tool["function"]["parameters"]["properties"]
    ]


def _openai(request):
    asked = [call["id"] for message in request["messages"] for call in message.get("tool_calls") or []]
    answered = {
        each["tool_call_id"]: each["content"] for each in request["messages"] if each["role"] == "tool"
    }
    results = [answered[id] for id in asked]
    message = {"content": "\n".join(results)}
    if call := _next_call(results, _functions(request)):
        function = {"name": call[1], "arguments": json.dumps(call[2])}
        message = {"content": None, "tool_calls": [{"id": call[0], "type": "function", "function": function}]}
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    return {"choices": [{**choice, "message": {"role": "assistant", **message}}]}


def _anthropic(request):
    blocks = [block for message in request["messages"][1:] for block in message["content"]]
    answered = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
    results = [answered[block["id"]] for block in blocks if block["type"] == "tool_use"]
    assert [each["is_error"] for each in results] == [True, False, False][: len(results)]
    block = {"type": "text", "text": "\n".join(each["content"] for each in results)}
    if call := _next_call(results, [tool["name"] for tool in request["tools"] if tool["input_schema"]]):
        block = {"type": "tool_use", "id": call[0], "name": call[1], "input": call[2]}
    return {"role": "assistant", "content": [block], "stop_reason": "tool_use" if call else "end_turn"}


def _ollama(request):
    results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
    message = {"content": "\n".join(results)}
    if call := _next_call(results, _functions(request)):
        message = {"tool_calls": [{"function": {"name": call[1], "arguments": call[2]}}]}
    return {"done": True, "message": {"role": "assistant", **message}}
