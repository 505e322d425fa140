import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { correctionRequestSchema, type Histogram, histogramSchema, type LabelsQuery } from '#schemas';
import { labelsQuerySchema, type ResultRow, rowSchema, type ScoredPool, scoredPoolSchema } from '#schemas';
import { type SegmentPlace, segmentPlaceSchema } from '#schemas';
import { correctSegment } from '#review';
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

  @Get(`${segmentPath}/pool`)
  @Gives("A segment's candidates with their pairwise scores", scoredPoolSchema)
  pool(@Place() place: JobPlace, @Res({ passthrough: true }) response: Response): Promise<ScoredPool> {
    return this.helpers.for(response).pool(place);
  }

  @Put(`${segmentPath}/correction`)
  @Gives("Put a person's translation in place of the machine's, and get the row", rowSchema)
  correct(
    @Place() place: JobPlace,
    @Body({ schema: correctionRequestSchema }) { translation }: { translation: string },
  ): Promise<ResultRow> {
    return correctSegment(this.settings.store, place.id, place, translation);
  }

  @Delete(`${segmentPath}/correction`)
  @Gives('Withdraw a correction, and get the row', rowSchema)
  withdraw(@Place() place: JobPlace): Promise<ResultRow> {
    return correctSegment(this.settings.store, place.id, place);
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
