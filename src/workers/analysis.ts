import { analysisApi, type AnalysisApi } from '../data/analysis/api.ts';
import { reporting } from './progress.ts';
import { serve } from './serve.ts';

serve({
  run: (kernel, inputs, options, report) =>
    reporting(report, (local) => analysisApi.run(kernel, inputs, options, local)),
} satisfies AnalysisApi);
