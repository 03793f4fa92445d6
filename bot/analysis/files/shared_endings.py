"""Telling apart the languages that share an ending, by how their lines begin."""

import re
from functools import cache

NO_LANGUAGE = "no language"  # prose or data

_OBJECTIVE_C = r"@(?:interface|implementation|protocol|property|class|end|import)\b|#import\s"
_CPP = (
    r"template\s*<|namespace(?: [\w:]+)?\s*\{|using (?:namespace |\w+ =)"
    r"|(?:public|private|protected):"
    r"|class \w[\w ]*(?::[^:]|\{|;|\n\s*\{)|#\s*include\s*<[a-z_]+>|(?:virtual|constexpr) "
    r"|(?:[\w<]+ ){0,3}std::"
)
_C = r"typedef (?:struct|enum|union)\b|#\s*include\s*<std(?:io|lib|bool)\.h>|extern \"C\""
_PERL = r"use (?:strict|warnings|v?5)|my [$@%(]|package [\w:]+;|sub \w+\s*\{"
_RAKU = r"use v6|unit (?:module|class) |(?:my )?(?:class|grammar|role) [\w:]+ (?:is |does |\{)"
_PROLOG = r":- ?\w|[a-z]\w*(?:\(.{0,200}\))? ?(?::-|-->)|[a-z]\w*\(.{0,200}\)\.$"
_GLSL = r"#version \d|(?:uniform|varying|precision) \w|void main ?\(|(?:(?:in|out|const) )?vec\d \w"
_FORTH = r": \S+ +\(|\\ \w"
_LISP = r"\((?i:defun|defmacro|defpackage|in-package) "
_ROFF = r"[.'](?:\\\"|(?:TH|SH|Dd|Dt|so) )"
_PASCAL = (
    r"(?i:(?:unit|program) \w+;|\{\$(?:mode|ifdef|i) |(?:procedure|function) [\w.]+.{0,200};$)"
)
_ASSEMBLY = (
    r"[%.](?:macro|define|include|equ|globl|section)\b|\w+:?[ \t]+(?i:equ)\s|(?i:mov|lda|jmp)\s"
)

# By ending, each language with what a line of it may begin with. The first that is found wins.
SIGNS: dict[str, dict[str, str]] = {
    ".h": {"Objective-C": _OBJECTIVE_C, "C++": _CPP, "C": _C},
    ".m": {
        "Objective-C": _OBJECTIVE_C + r"|#include\s",
        "Mercury": r":- (?:module|interface)",
        "Wolfram Language": r"\(\*|BeginPackage\[|\w+\[.{0,200}\] ?:=",
        "MATLAB": r"%|(?:function|classdef) |end;?$|(?:clear|close|clc|figure|disp|plot)\b"
        r"|[\w.]+ ?= ?[^@\n]*;$",
    },
    ".pl": {"Raku": _RAKU, "Perl": _PERL, "Prolog": _PROLOG},
    ".pm": {"Perl": r"use (?:strict|warnings|v?5)", "Raku": _RAKU},
    ".t": {"Raku": _RAKU, "Perl": _PERL + r"|use Test", NO_LANGUAGE: r"\$ \w"},
    ".pro": {
        "QMake": r"(?:TEMPLATE|QT|CONFIG|SOURCES|HEADERS|TARGET|SUBDIRS)\s*[-+]?=",
        NO_LANGUAGE: r"-(?:keep|dont)|# Add project specific ProGuard|last_client=",
        "Prolog": _PROLOG,
        "IDL": r"(?i:pro|function) \w+ ?(?:,|$)",
    },
    ".v": {
        "Rocq Prover": r"(?:Require|From \S+ Require|Theorem|Lemma|Inductive|Fixpoint|Definition) "
        r"|(?:Proof|Qed)\.",
        "Verilog": r"endmodule|`(?:timescale|define|include|ifdef)|always ?@|module \w+\s*[#(;]",
        "V": r"(?:pub )?fn [\w(]|module \w+$",
    },
    ".fs": {"GLSL": _GLSL, "F#": r"(?:let|open|module|namespace|type) ", "Forth": _FORTH},
    ".f": {"Forth": _FORTH},
    ".d": {
        "D": r"(?:module|import) [\w.]+ ?[;:,]",
        "DTrace": r"#pragma D |provider \w+ ?\{|\w+:\w*:[\w*]*:\w|(?:BEGIN|END)$",
        "Makefile": r"\S+\.(?:o|d|rlib|rmeta) ?:",
    },
    ".cl": {"Common Lisp": _LISP},
    ".l": {"Lex": r"%[%{]", "Common Lisp": _LISP, "Roff": _ROFF},
    ".cls": {
        "TeX": r"\\(?:NeedsTeXFormat|ProvidesClass|LoadClass|newcommand|def)",
        "VBA": r"VERSION 1\.0 CLASS|Attribute VB_",
        "Apex": r"(?i:@istest|(?:public|private|global) [\w ]{0,40}(?:class|interface|enum) )",
    },
    ".bas": {"VBA": r"Attribute VB_"},
    ".pp": {"Pascal": _PASCAL},
    ".r": {"Rebol": r"(?i:rebol) ?\["},
    ".sc": {"SuperCollider": r"SynthDef|~\w+ ?=|\*(?:new|ar|kr) ?\{"},
    ".scm": {
        "Scheme": r"\((?:define|import|let|use-modules)\b",
        "Tree-sitter Query": r".*[)\]] @\w",
    },
    ".as": {"ActionScript": r"package\b|import flash", "AngelScript": r"void \w+ ?\("},
    ".ftl": {"FreeMarker": r"<[#@]|.*\$\{", "Fluent": r"-?[a-z][\w-]* ="},
    ".gd": {"GAP": r"Declare(?:Operation|Category|GlobalFunction|Attribute)"},
    ".shader": {"ShaderLab": r"Shader \"", "GDShader": r"shader_type ", "GLSL": _GLSL},
    ".bb": {"Clojure": r"\((?:ns|require|defn?) "},
    ".es": {"Erlang": r"%%|-(?:module|export)\(|main\(.{0,200}->"},
    ".app": {"Erlang": r"\{application,"},
    ".tpl": {"Go Template": r"\{\{"},
    ".yy": {NO_LANGUAGE: r"\"(?:resourceType|modelName)\":"},
    ".re": {"C++": r"#include\s"},
    ".hh": {"Hack": r"<\?hh"},
    ".i": {"SWIG": r"%(?:module|include|typemap|\{)", "Assembly": _ASSEMBLY},
    ".inc": {
        "PHP": r"<\?(?:php|=)",
        "BitBake": r"(?:SRC_URI|DEPENDS|LICENSE|SUMMARY)\S* \S?=|inherit \w",
        "Pascal": _PASCAL,
        "Assembly": _ASSEMBLY,
        "C++": _CPP + r"|#\s*(?:include|define|ifn?def)\s",
        "HTML": r"</?(?:html|head|body|div|table|p|ul)[ >]",
    },
    ".sql": {
        "PLpgSQL": r"(?i:(?:\$\w*\$ ?)?language '?plpgsql|do \$\$)",
        "TSQL": r"(?i:go$|declare @|set nocount |use \[)",
        "PLSQL": r"(?i:create (?:or replace )?package |dbms_\w+\.|pragma autonomous)",
    },
    **{f".{section}": {"Roff": _ROFF} for section in "123456789"},
}


def language_by_signs(ending: str, head: str) -> str | None:
    """The language that the start of a file shows, if its ending is shared."""
    lines = f"\n{head}"
    for language, sign in _compiled(ending) if ending in SIGNS else ():
        if sign.search(lines):
            return language
    return None


@cache
def _compiled(ending: str) -> list[tuple[str, re.Pattern[str]]]:
    # The search skips ahead to a literal newline, where `^` would be tried at every character.
    return [
        (language, re.compile(rf"\n[ \t]*+(?:{sign})", re.MULTILINE))
        for language, sign in SIGNS[ending].items()
    ]
