"""Cut the one huge function of a CXXRTL model into small ones.

A compiler's time grows faster than a function's length, so the pieces compile several times faster.
"""

import re

PIECE_CHARACTERS = 4000

EVAL_BODY = re.compile(r"(?<=this->posedge_p_clk\(\);\n)(.*)(?=\treturn converged;)", re.DOTALL)
COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
LOCAL = re.compile(r"^\tvalue<\d+> \w+;\n", re.MULTILINE)
# A memory read declares a temporary, which the next statements use.
BETWEEN_STATEMENTS = re.compile(r"(?<=[;}]\n)(?=\tauto |\t(?![\t}]|.*\btmp_\d))")
MEMBERS = "struct p_top : public module {\n"


def in_pieces(source: str) -> str:
    head, body, tail = EVAL_BODY.split(source)
    body = COMMENT.sub("", body)
    head = head.replace(MEMBERS, MEMBERS + "".join(LOCAL.findall(body)))  # The pieces share them.
    pieces = [""]
    for statement in BETWEEN_STATEMENTS.split(LOCAL.sub("", body)):
        if len(pieces[-1]) > PIECE_CHARACTERS:
            pieces.append("")
        pieces[-1] += statement
    calls = (f"[&]() __attribute__((noinline)) {{\n{piece}}}();\n" for piece in pieces)
    return head + "".join(calls) + tail
