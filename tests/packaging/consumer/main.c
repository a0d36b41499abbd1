#include <shoal/shoal.h>
#include <stdio.h>

int main(void)
{
    float prices[] = {2.5F, -1.0F, 9.75F, 0.5F};
    if (shoal_sort(prices, 4, SHOAL_TYPE_OF(prices), NULL) != SHOAL_OK)
        return 1;
    printf("%g %g %g %g\n", prices[0], prices[1], prices[2], prices[3]);
}
