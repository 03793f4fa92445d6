import pytest

from bot.analysis.imports import is_scanned, libraries_in


@pytest.mark.parametrize(
    ("path", "line", "libraries"),
    [
        ("a.py", "import numpy as np, os", {"py:numpy", "py:os"}),
        ("a.py", "    from torch.ao.quantization.fx import x", {"py:torch/ao/quantization"}),
        ("a.py", "import yaml  # noqa", {"py:yaml"}),
        ("a.ipynb", '    "import pandas as pd\\n",', {"py:pandas"}),
        ("a.tsx", "import React, { useState } from 'react';", {"js:react"}),
        ("a.ts", '} from "@angular/core/testing";', {"js:@angular/core"}),
        ("a.js", "const app = require('express')();", {"js:express"}),
        ("A.kt", "import androidx.compose.ui.Modifier", {"jvm:androidx/compose/ui/modifier"}),
        ("a.cpp", "#include <gtest/gtest.h>", {"c:gtest/gtest.h"}),
        ("a.go", '\tlog "github.com/gin-gonic/gin/binding"', {"go:github.com/gin-gonic/gin"}),
        ("a.rs", "use tokio::sync::Mutex;", {"rust:tokio"}),
        ("a.php", "use Illuminate\\Support\\Str;", {"php:illuminate/support"}),
        ("a.cs", "using Microsoft.AspNetCore.Mvc;", {"net:microsoft/aspnetcore/mvc"}),
        ("a.dart", "import 'package:flutter/material.dart';", {"dart:flutter"}),
        ("a.swift", "import SwiftUI\r", {"swift:swiftui"}),
        ("requirements-dev.txt", "scikit-learn>=1.4", {"+py:scikit-learn"}),
        ("pyproject.toml", '  "celery[redis]>=5",', {"+py:celery"}),
        ("pyproject.toml", 'dependencies = ["flask>=3", "redis"]', {"+py:flask", "+py:redis"}),
        ("web/package.json", '    "vue": "^3.4.0",', {"+js:vue"}),
        ("Cargo.toml", 'serde = { version = "1" }', {"+rust:serde"}),
        ("go.mod", "\tgorm.io/gorm v1.25.0", {"+go:gorm.io/gorm"}),
        ("Gemfile", "gem 'rails'", {"+ruby:rails"}),
    ],
)
def test_a_line_names_its_libraries(path, line, libraries):
    assert is_scanned(path)
    assert libraries_in(path, [line]) == libraries


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", "# import torch"),
        ("a.py", "import flask before you call this"),
        ("a.py", "from .redis import client"),
        ("a.js", "import x from './react'"),
        ("a.js", "// const x = require('express')"),
        ("a.rs", "use crate::tokio;"),
        ("go.mod", "\tgorm.io/gorm v1.25.0 // indirect"),
        ("package.json", '"jest": "jest --watch",'),
        ("README.md", "import torch"),
        ("py", "import torch"),
    ],
)
def test_a_mention_is_no_import(path, line):
    assert libraries_in(path, [line]) == set()
