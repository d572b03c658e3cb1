console.error('usage: coa-gateway mcp|serve');
process.exitCode = 2;
