import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { correctionRequestSchema, type Histogram, histogramSchema, type LabelsQuery } from '#schemas';
import { labelsQuerySchema, type ScoredPool, scoredPoolSchema } from '#schemas';
import { type SegmentPlace, segmentPlaceSchema } from '#schemas';
import { type Changes, changesSchema, type CorrectedRow, correctedRowSchema, type CorrectionRequest } from '#schemas';
import { type CorrectionHistory, historySchema, withdrawalQuerySchema } from '#schemas';
import { type SegmentPage, segmentPageSchema, type SegmentsQuery, segmentsQuerySchema } from '#schemas';
import { correctSegment, countChanges, readHistory, readSegments } from '#review';
import { HelperPool } from '../helpers/pool.js';
import { Gives, GivesFile } from '../openapi.js';
import { ApiSettings } from '../settings.js';
import { sendFile } from '../jobs/send.js';

const segmentPath = 'rows/:position/segments/:segment';
const Place = () => Param({ schema: segmentPlaceSchema });
type JobPlace = SegmentPlace & { id: string };

@Controller('v1/jobs/:id')
export class ReviewController {
  constructor(
    private readonly settings: ApiSettings,
    private readonly helpers: HelperPool,
  ) {}

  @Get('segments')
  @Gives(
    'A page of segments for review, each with its neighbours. They can be searched, filtered and sorted',
    segmentPageSchema,
  )
  segments(
    @Param('id') id: string,
    @Query({ schema: segmentsQuerySchema }) query: SegmentsQuery,
  ): Promise<SegmentPage> {
    return readSegments(this.settings.store, id, query);
  }

  @Get(`${segmentPath}/pool`)
  @Gives("A segment's candidates with their pairwise scores", scoredPoolSchema)
  pool(@Place() place: JobPlace, @Res({ passthrough: true }) response: Response): Promise<ScoredPool> {
    return this.helpers.for(response).pool(place);
  }

  @Put(`${segmentPath}/correction`)
  @Gives("Put a person's translation in place of the machine's, and get the row", correctedRowSchema)
  correct(
    @Place() place: JobPlace,
    @Body({ schema: correctionRequestSchema }) { translation, replaces }: CorrectionRequest,
  ): Promise<CorrectedRow> {
    return correctSegment(this.settings.store, place.id, place, translation, replaces);
  }

  @Delete(`${segmentPath}/correction`)
  @Gives('Withdraw a correction, and get the row', correctedRowSchema)
  withdraw(
    @Place() place: JobPlace,
    @Query({ schema: withdrawalQuerySchema }) { replaces }: { replaces?: number },
  ): Promise<CorrectedRow> {
    return correctSegment(this.settings.store, place.id, place, undefined, replaces);
  }

  @Get(`${segmentPath}/history`)
  @Gives("A segment's corrections and withdrawals", historySchema)
  history(@Place() place: JobPlace): Promise<CorrectionHistory> {
    return readHistory(this.settings.store, place.id, place);
  }

  @Get('changes')
  @Gives('A number that rises whenever anyone corrects a segment of the job', changesSchema)
  changes(@Param('id') id: string): Promise<Changes> {
    return countChanges(this.settings.store, id);
  }

  @Get('histogram')
  @Gives("How many of a finished job's pairs each threshold of confidence keeps", histogramSchema)
  histogram(@Param('id') id: string, @Res({ passthrough: true }) response: Response): Promise<Histogram> {
    return this.helpers.for(response).histogram(id);
  }

  @Get('labels')
  @GivesFile("Download a finished job's pseudo-labels and corrections, as `karum label` writes them")
  labels(@Param('id') id: string, @Query({ schema: labelsQuerySchema }) labels: LabelsQuery, @Res() to: Response) {
    return sendFile(to, this.settings.store, this.helpers, { id, labels });
  }
}
