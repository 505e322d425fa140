import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { SessionController } from './session.controller.js';
import { Sessions } from './sessions.js';

@Module({
  controllers: [SessionController],
  providers: [Sessions, AccessGuard, { provide: APP_GUARD, useExisting: AccessGuard }],
})
export class AccessModule {}
