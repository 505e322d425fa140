// Fields of a query string, which arrive as text.
import { z } from 'zod';

export const whole = (min: number) => z.coerce.number<number>().int().min(min);
export const page = { offset: whole(0).default(0), limit: whole(1).max(1000).default(100) };
export const yesOrNo = z.stringbool().default(false);
