import { createQueryApi } from '../data/sql/engine/api.ts';
import { serve } from './serve.ts';

serve(createQueryApi());
