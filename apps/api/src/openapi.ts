import { applyDecorators, HttpCode, type INestApplication } from '@nestjs/common';
import { ApiOperation, ApiProduces, ApiResponse, DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { ZodType } from 'zod';
import { formats } from '#corpus';
import { faultSchema } from '#schemas';

/** Describes a route and its answer. The first status is the one that it sends unless it says otherwise. */
export function Gives(summary: string, standardSchema: ZodType, usual = 200, ...others: number[]) {
  return applyDecorators(
    HttpCode(usual),
    ApiOperation({ summary }),
    ...[usual, ...others].map((status) => ApiResponse({ status, standardSchema })),
    ApiResponse({ status: 'default', description: 'Why the request was refused', standardSchema: faultSchema }),
  );
}

/** Describes a route that answers with a file. */
export function GivesFile(summary: string) {
  return applyDecorators(
    ApiOperation({ summary }),
    ApiProduces(...new Set(Object.values(formats).map(({ mediaType }) => mediaType))),
    ApiResponse({ status: 200, schema: { type: 'string', format: 'binary' } }),
  );
}

/** Swagger UI at `/docs`, and the document at `/docs-json`. */
export function serveOpenApi(app: INestApplication): void {
  const about = new DocumentBuilder()
    .setTitle('Karum')
    .setDescription('Batch translation with minimum Bayes risk selection.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', bearerFormat: 'KARUM_API_TOKEN' })
    .addSecurityRequirements('bearer')
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, about), {
    raw: ['json'],
    customSiteTitle: 'Karum API',
    // By default the page sends the document's address to an outside validator.
    swaggerOptions: { validatorUrl: null },
  });
}
