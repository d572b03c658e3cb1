// An ESLint configuration that reports what tsc would. The typed rules need the same program, which is slow to build twice.

export function typeErrors(ts) {
  const create = (context) => ({
    Program() {
      const { program } = context.sourceCode.parserServices;
      for (const { start = 0, messageText } of ts.getPreEmitDiagnostics(
        program,
        program.getSourceFile(context.filename),
      )) {
        const message = ts.flattenDiagnosticMessageText(messageText, '\n');
        context.report({ loc: context.sourceCode.getLocFromIndex(start), message });
      }
    },
  });
  return { plugins: { tsc: { rules: { errors: { create } } } }, rules: { 'tsc/errors': 'error' } };
}
