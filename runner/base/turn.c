#include "runner/base/turn.h"

static GMutex turn;

void turn_take(void)
{
    g_mutex_lock(&turn);
}

void turn_give(void)
{
    g_mutex_unlock(&turn);
}

void turn_await(GCond *news)
{
    g_cond_wait(news, &turn);
}
