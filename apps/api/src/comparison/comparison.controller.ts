import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { type Comparison, type ComparisonQuery, comparisonQuerySchema, comparisonSchema } from '#schemas';
import { type DifferencePage, differencePageSchema, type DifferencesQuery, differencesQuerySchema } from '#schemas';
import { HelperPool } from '../helpers/pool.js';
import { Gives } from '../openapi.js';

@Controller('v1/jobs/:id')
export class ComparisonController {
  constructor(private readonly helpers: HelperPool) {}

  @Get('comparison')
  @Gives('Compare two finished jobs on the same input: their scores, and how many segments differ', comparisonSchema)
  compare(
    @Param('id') id: string,
    @Query({ schema: comparisonQuerySchema }) query: ComparisonQuery,
    @Res({ passthrough: true }) response: Response,
  ): Promise<Comparison> {
    return this.helpers.for(response).compare(id, query.with);
  }

  @Get('differences')
  @Gives('A page of the segments that two jobs translated differently', differencePageSchema)
  differences(
    @Param('id') id: string,
    @Query({ schema: differencesQuerySchema }) query: DifferencesQuery,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DifferencePage> {
    return this.helpers.for(response).differences(id, query);
  }
}
