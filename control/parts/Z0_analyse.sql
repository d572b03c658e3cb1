-- These never change. With no statistics the planner takes them for large, and compiles the views over them with the JIT.
ANALYZE coa_internal.builtin_prompts, coa_internal.builtin_templates, coa_internal.graph_parts;
